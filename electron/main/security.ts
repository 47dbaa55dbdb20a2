// Electron's security checklist. The page is served from a scheme of its own, and can reach nothing else.
import { readFile } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import { app, protocol, session } from 'electron';

const SCHEME = 'dispatch';
export const PAGE = `${SCHEME}://console/index.html`;

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
};

/** Has to be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function lockDown(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const name = basename(new URL(url).pathname);
    const type = TYPES[extname(name)];
    const bytes = type && (await readFile(join(folder, name)).catch(() => undefined));
    return type && bytes
      ? new Response(bytes, { headers: { 'Content-Type': type, 'Content-Security-Policy': POLICY } })
      : new Response(null, { status: 404 });
  });
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file://*/*'] },
    (_, decide) => decide({ cancel: true }),
  );
  // The spell checker would download its dictionary.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
