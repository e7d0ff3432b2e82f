import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createChildKey,
  createKey,
  getKey,
  type InputOf,
  listKeys,
  type OutputOf,
  type Page,
  revokeKey,
  updateKey,
} from '@toolbooth/contracts';
import { ChildKeysService } from './child-keys.service.js';
import { type KeyResponse, KeysService } from './keys.service.js';

@Controller()
export class KeysController {
  constructor(
    private readonly keys: KeysService,
    private readonly children: ChildKeysService,
  ) {}

  @Handles(createKey)
  create(request: InputOf<typeof createKey>): Promise<OutputOf<typeof createKey>> {
    return this.keys.create(request);
  }

  @Handles(listKeys)
  list(request: InputOf<typeof listKeys>): Promise<Page<KeyResponse>> {
    return this.keys.list(request);
  }

  @Handles(getKey)
  get(request: InputOf<typeof getKey>): Promise<KeyResponse> {
    return this.keys.get(request);
  }

  @Handles(updateKey)
  update(request: InputOf<typeof updateKey>): Promise<KeyResponse> {
    return this.keys.update(request);
  }

  @Handles(revokeKey)
  revoke(request: InputOf<typeof revokeKey>): Promise<KeyResponse> {
    return this.keys.revoke(request);
  }

  @Handles(createChildKey)
  createChild(request: InputOf<typeof createChildKey>): Promise<OutputOf<typeof createChildKey>> {
    return this.children.create(request);
  }
}
