// Wraps electron-builder's app folder as a .deb. Its own .deb target downloads fpm from GitHub, and dpkg-deb needs nothing.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { description, name, version } from '../../package.json';
import { ELECTRON_PACKAGES } from '../launcher/system-packages';
import { ROOT } from '../tasks/root';
import { EXECUTABLE } from './configuration';

const PLACE = 'opt/dispatch';
const EXPORT_TYPE = 'application/x-dispatch-export';

const DESKTOP_ENTRY = `[Desktop Entry]
Type=Application
Name=Dispatch
GenericName=5G core incident console
Exec=dispatch console %F
Icon=${EXECUTABLE}
StartupWMClass=Dispatch
Categories=Network;Monitor;
MimeType=${EXPORT_TYPE};application/vnd.tcpdump.pcap;application/x-pcapng;
`;

const MIME_TYPE = `<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="${EXPORT_TYPE}">
    <comment>Dispatch export</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.dispatch"/>
  </mime-type>
</mime-info>
`;

export function writeDeb(app: string, folder: string): string {
  const output = (program: string, ...args: string[]): string =>
    execFileSync(program, args, { encoding: 'utf8' }).trim();
  const [architecture, tree] = [output('dpkg', '--print-architecture'), mkdtempSync(join(folder, 'deb-'))];
  const files = {
    'DEBIAN/control': `Package: ${name}
Version: ${version}
Architecture: ${architecture}
Maintainer: The Dispatch project
Installed-Size: ${Number.parseInt(output('du', '-sk', app), 10)}
Depends: ${ELECTRON_PACKAGES.join(', ')}
Suggests: git, openssh-client, wireshark
Section: net
Priority: optional
Description: ${description}
`,
    [`usr/share/applications/${EXECUTABLE}.desktop`]: DESKTOP_ENTRY,
    [`usr/share/mime/packages/${EXECUTABLE}.xml`]: MIME_TYPE,
    [`usr/share/icons/hicolor/scalable/apps/${EXECUTABLE}.svg`]: readFileSync(join(ROOT, 'assets/icon.svg')),
  };
  try {
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(tree, path)), { recursive: true });
      writeFileSync(join(tree, path), contents);
    }
    cpSync(app, join(tree, PLACE), { recursive: true });
    mkdirSync(join(tree, 'usr/bin'));
    symlinkSync(`/${PLACE}/dispatch`, join(tree, 'usr/bin/dispatch'));
    output('chmod', '-R', 'u=rwX,go=rX', tree);
    // Chromium's sandbox needs it where user namespaces are restricted.
    chmodSync(join(tree, PLACE, 'chrome-sandbox'), 0o4755);
    const path = join(folder, `${name}_${version}_${architecture}.deb`);
    output('dpkg-deb', '--root-owner-group', '-Zzstd', '--build', tree, path);
    return path;
  } finally {
    rmSync(tree, { recursive: true, force: true });
  }
}
