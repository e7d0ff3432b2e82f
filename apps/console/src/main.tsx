import '@fontsource-variable/inter';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { queries } from './api/client';
import { Shell } from './shell/shell';
import { WorkspaceProvider } from './shell/workspace';
import './styles/base.css';
import './styles/shell.css';
import './styles/controls.css';
import './styles/content.css';
import { Loads } from './ui/states';

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <BrowserRouter>
        <Loads>
          <WorkspaceProvider>
            <Shell />
          </WorkspaceProvider>
        </Loads>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
