import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startScriptedModel } from '../../../src/setup/scripted-model.ts';
import { scratchFolder } from '../../media/open-media.ts';
import { signIn } from '../../support/chatgpt.ts';
import { openLab } from '../../support/lab.ts';
import { needPrograms } from '../../support/needs.ts';
import { GREEN, solid, stripesIn } from '../../support/pictures.ts';

/** An account's service must speak HTTPS. */
function loopbackCertificate() {
  const cwd = scratchFolder();
  const make = (name, more) => {
    const args = `req -x509 -newkey rsa:2048 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
    execFileSync('openssl', args.trim().split(' '), { cwd, stdio: 'pipe' });
  };
  make('ca', '');
  make('service', '-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE');
  const [key, cert] = ['service.key', 'service.pem'].map((name) => readFileSync(join(cwd, name)));
  return { key, cert, authority: join(cwd, 'ca.pem') };
}

test('a picture that the engine generates is drawn, and again on resume', async (context) => {
  needPrograms(context, 'openssl');
  const png = await solid(80, 60, GREEN).png().toBuffer();
  const model = await startScriptedModel(({ toolOutputs }, reply) =>
    toolOutputs.length > 0 ? reply.say('Here it is.') : reply.call('imagegen', { prompt: 'green' }, 'image_gen'),
  );
  const { authority, ...identity } = loopbackCertificate();
  const service = createServer(identity, async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith('/images/generations')) {
      response.end(JSON.stringify({ created: 1, data: [{ b64_json: png.toString('base64') }] }));
    } else if (request.url.endsWith('/accounts/check')) {
      // With no constraint, the engine keeps to the addresses in its settings.
      const account = { id: 'a', workspace_backend_origin: 'NO_CONSTRAINT', account_routing_override: 'NO_CONSTRAINT' };
      response.end(JSON.stringify({ accounts: [account] }));
    } else if (request.method === 'POST') {
      const answer = await fetch(model.url + request.url, { method: 'POST', body });
      response.writeHead(answer.status).end(await answer.text());
    } else response.writeHead(request.headers.upgrade ? 426 : 404).end();
  });
  await once(service.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${service.address().port}`;
  const lab = await openLab(
    {},
    {
      model_provider: 'openai',
      chatgpt_base_url: `${url}/backend-api/`,
      openai_base_url: `${url}/v1`,
      features: {
        plugins: false,
        remote_plugin: false,
        apps: false,
        daemon_updates: false,
        enable_request_compression: false,
      },
    },
  );
  lab.onClose(model.close);
  lab.onClose(() => service.close().closeAllConnections());
  lab.env.CODEX_CA_CERTIFICATE = authority;
  signIn(lab.home);
  const expectPicture = async (chat) => {
    await chat.until(/Generated image[\s\S]*\n{5}.*Here it is\./);
    await expect.poll(() => stripesIn(chat.output), { timeout: 20_000 }).toSatisfy(({ length }) => length >= 3);
    expect((await stripesIn(chat.output)).slice(-3)).toEqual(Array(3).fill({ columns: 8, colour: GREEN }));
    await chat.close();
  };

  const chat = lab.open([], { kind: 'iterm' });
  await chat.until('›');
  chat.submit('draw');
  await expectPicture(chat);
  await expectPicture(lab.open(['resume', '--last'], { kind: 'iterm' }));
});
