// A real MCP server with RADKit's tool shapes, in front of a pretend IOS XR router whose state is a file.
// radkit-server.mjs FOLDER TOOL. Each call is written to FOLDER/calls.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const [folder, tool] = process.argv.slice(2);
const [shutdown, odd] = [join(folder, 'shutdown'), join(folder, 'odd-output')];

function execute(device, commands) {
  if (device !== 'xr-1') throw new Error(`Device '${device}' not found in inventory`);
  appendFileSync(join(folder, 'calls'), `${JSON.stringify(commands)}\n`);
  if (commands.includes('  no shutdown') && commands.includes('commit')) rmSync(shutdown);
  const isShut = existsSync(shutdown);
  return commands.map((command) => {
    const state = existsSync(odd)
      ? readFileSync(odd, 'utf8')
      : `  BGP state = ${isShut ? 'Idle (Admin)' : 'Established'}`;
    const config = `router bgp 65001\n neighbor 192.0.2.2\n  remote-as 65002\n  password encrypted 0822455D0A16\n${isShut ? '  shutdown\n' : ''} !\n`;
    const output = command.startsWith('show bgp') ? state : command.startsWith('show running-config') ? config : '';
    return {
      device_name: device,
      command,
      output: output.replaceAll('\n', '\r\n'),
      status: 'SUCCESS',
      truncated: false,
    };
  });
}

const server = new McpServer({ name: 'radkit', version: '1' });
const Commands = z.union([z.string().transform((command) => [command]), z.array(z.string())]);
const text = (value) => ({ content: [{ type: 'text', text: value }] });
if (tool === 'exec_command') {
  server.registerTool(
    tool,
    { inputSchema: { device_name: z.string(), commands: Commands } },
    ({ device_name, commands }) => {
      const results = execute(device_name, commands);
      return text(JSON.stringify(results.length === 1 ? results[0] : results));
    },
  );
} else {
  server.registerTool(
    tool,
    { inputSchema: { target_device: z.string(), cli_commands: Commands } },
    ({ target_device, cli_commands }) =>
      text(
        execute(target_device, cli_commands)
          .map(({ output }) => output)
          .join('\n'),
      ),
  );
}
await server.connect(new StdioServerTransport());
