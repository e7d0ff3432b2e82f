import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { compression } from 'vite-plugin-compression2';

export default defineConfig({
  plugins: [react(), compression({ include: /\.(js|css)$/ })],
  // The content security policy allows no data: address.
  build: { assetsInlineLimit: 0 },
  server: { proxy: Object.fromEntries(['/v1', '/auth'].map((path) => [path, 'http://127.0.0.1:8080'])) },
});
