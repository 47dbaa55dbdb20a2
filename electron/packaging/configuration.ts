import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from 'electron-builder';

export const EXECUTABLE = 'dispatch-console';

/** macOS and Windows are configured, and untried. */
export const CONFIGURATION: Configuration = {
  appId: 'dispatch.console',
  directories: { output: 'release' },
  icon: 'assets/icon.png',
  files: ['dist', 'assets', 'runbooks', '!node_modules/better-sqlite3/{deps,src}'],
  asarUnpack: ['node_modules/better-sqlite3'],
  // better-sqlite3's N-API binaries load in Electron as they are.
  npmRebuild: false,
  electronLanguages: ['en-US'],
  extraFiles: [{ from: 'dist/THIRD-PARTY-NOTICES.txt', to: 'THIRD-PARTY-NOTICES.txt' }],
  // electron-builder leaves Electron's demonstration app in when it is handed a folder to start from.
  afterPack: ({ appOutDir, packager }) => {
    rmSync(join(packager.getResourcesDir(appOutDir), 'default_app.asar'), { force: true });
    rmSync(join(appOutDir, 'version'), { force: true });
  },
  electronFuses: {
    // The command line is this same binary, run as Node.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableCookieEncryption: true,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
  },
  fileAssociations: [
    { ext: 'dispatch', name: 'Dispatch export', role: 'Viewer' },
    { ext: ['pcap', 'pcapng'], name: 'Packet capture', role: 'Viewer', rank: 'Alternate' },
  ],
  linux: {
    target: 'dir',
    executableName: EXECUTABLE,
    category: 'Network',
    extraFiles: [{ from: 'electron/packaging/dispatch.sh', to: 'dispatch' }],
  },
  mac: {
    target: 'dmg',
    category: 'public.app-category.developer-tools',
    extraResources: [{ from: 'electron/packaging/dispatch.sh', to: 'dispatch' }],
  },
  win: { target: 'nsis', extraFiles: [{ from: 'electron/packaging/dispatch.cmd', to: 'bin/dispatch.cmd' }] },
};
