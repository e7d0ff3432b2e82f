import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  createTrust,
  deleteTrust,
  getTrust,
  type InputOf,
  listIssuers,
  listTrusts,
  type OutputOf,
  type Page,
  updateTrust,
} from '@toolbooth/contracts';
import { IssuersService } from './issuers.service.js';
import { type TrustResponse, TrustsService } from './trusts.service.js';

@Controller()
export class TrustsController {
  constructor(
    private readonly trusts: TrustsService,
    private readonly issuers: IssuersService,
  ) {}

  @Handles(createTrust)
  create(request: InputOf<typeof createTrust>): Promise<TrustResponse> {
    return this.trusts.create(request);
  }

  @Handles(listTrusts)
  list(request: InputOf<typeof listTrusts>): Promise<Page<TrustResponse>> {
    return this.trusts.list(request);
  }

  @Handles(getTrust)
  get(request: InputOf<typeof getTrust>): Promise<TrustResponse> {
    return this.trusts.get(request);
  }

  @Handles(updateTrust)
  update(request: InputOf<typeof updateTrust>): Promise<TrustResponse> {
    return this.trusts.update(request);
  }

  @Handles(deleteTrust)
  delete(request: InputOf<typeof deleteTrust>): Promise<TrustResponse> {
    return this.trusts.delete(request);
  }

  @Handles(listIssuers)
  listIssuers(): Promise<OutputOf<typeof listIssuers>> {
    return this.issuers.list();
  }
}
