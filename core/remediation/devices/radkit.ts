// RADKit's MCP server, over stdio or SSE. Each call is a fresh login, so a batch has to go in one.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import type { Command } from '../proposal';

const ToolResult = z.object({
  isError: z.boolean().optional(),
  content: z.array(z.object({ text: z.string().default('') })),
});
const Executed = z.object({
  command: z.string(),
  output: z.string().nullable(),
  status: z.string(),
  truncated: z.boolean().optional(),
});

/** `server` is a program with its arguments, or one URL. Throws the reason for any failure. */
export async function throughRadkit(
  [command, ...args]: Command['argv'],
  device: string,
  lines: readonly string[],
  seconds: number,
  stop?: AbortSignal,
): Promise<string> {
  const client = new Client({ name: 'dispatch', version });
  const timeout = seconds * 1000;
  const limit = { signal: AbortSignal.any([AbortSignal.timeout(timeout), ...(stop ? [stop] : [])]), timeout };
  // The server takes its RADKit identity from the environment.
  const env = z.record(z.string(), z.string()).parse({ ...process.env });
  try {
    await client.connect(
      /^https?:/.test(command)
        ? new SSEClientTransport(new URL(command))
        : new StdioClientTransport({ command, args, env, stderr: 'ignore' }),
      limit,
    );
    const offered = (await client.listTools(undefined, limit)).tools.map(({ name }) => name);
    const call = [
      { name: 'exec_command', arguments: { device_name: device, commands: lines, max_lines: 0 } },
      { name: 'exec_cli_commands_in_device', arguments: { target_device: device, cli_commands: lines } },
    ].find(({ name }) => offered.includes(name));
    if (!call)
      throw new Error(`the MCP server has no tool that runs commands. It offers ${offered.join(', ') || 'none'}`);
    const { isError, content } = ToolResult.parse(await client.callTool(call, undefined, limit));
    const texts = content.map(({ text }) => text);
    if (isError) throw new Error(texts.join(' '));
    if (call.name !== 'exec_command') return texts.join('\n');
    const results = z.array(Executed).parse(texts.flatMap((text): unknown => JSON.parse(text)));
    const failed = results.find(({ status, truncated }) => status.toUpperCase() !== 'SUCCESS' || truncated);
    if (failed)
      throw new Error(
        `${failed.command}: ${failed.truncated ? 'its output was truncated' : `${failed.status} ${failed.output ?? ''}`.trim()}`,
      );
    return results.map(({ output }) => output ?? '').join('\n');
  } finally {
    await client.close();
  }
}
