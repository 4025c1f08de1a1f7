import { codeOf, messageOf } from '../core/errors.ts';
import { ProviderError, type Remedy } from '../core/provider.ts';
import { oneLine, printable } from '../core/text.ts';
import type { Endpoint } from './endpoint.ts';
import { looksSecret } from './keys.ts';
import { CUSTOM_KEY_VARIABLE } from './services.ts';
import { ServiceError } from './wire.ts';

/** What was being asked of whom. */
export interface Attempt {
  endpoint: Endpoint;
  model?: string;
  /** The server has answered before, so an address that now fails is a bad network and not a bad setting. */
  reached?: boolean;
  hasImages?: boolean;
}

/** A service's error, whatever shape it came in. */
export interface Report {
  status: number | undefined;
  message: string;
  /** The message with the error's type and codes, for matching. */
  clues: string;
}

const OVERFLOW =
  /prompt is too long|context[_ ](window|length|size|limit)|input token count|maximum prompt length|reduce the length|exceeded model token limit|input is too long|prompt exceeds max/i;
const NO_CREDIT =
  /insufficient[_ ](quota|balance|credit|funds)|credit balance|billing_error|spend(ing)?[_ ]limit|usage limits|exceeded_current_quota/i;
const BAD_KEY = /authentication_error|invalid[_ ](x-)?api[-_ ]key|api key not valid|valid api key|incorrect api key/i;
const BAD_THINKING =
  /bound to a different conversation|signature|encrypted[_ ]content|required (following|'reasoning') item|`(redacted_)?thinking`.* block|thinking block/i;
const NO_MODEL = /model_not_found|^model: |(unknown|invalid|valid|no such) model|model.{0,80}(not found|not exist)/i;
/** The model wrote a call that the service could not parse. Another try usually differs. */
const BAD_GENERATION = /tool_use_failed|output_parse_failed/;
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH)$/;
const BAD_CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
/** The status that an error inside a stream would have had. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  invalid_prompt: 400,
  context_length_exceeded: 400,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
  overloaded_error: 529,
};

export function reportOf({ body, status }: ServiceError): Report {
  const outer = Array.isArray(body) ? body[0] : body;
  const error = outer?.error ?? outer ?? '';
  const said = error.metadata?.raw ?? error.message ?? error.detail ?? error;
  const text = typeof said === 'string' ? said : JSON.stringify(said);
  // A gateway's error page says all that it has to say in its title.
  const message = /<title>(.*?)</is.exec(text)?.[1] ?? text.slice(0, 2000);
  const inner = [error.status_code, error.code].find((code) => code >= 400 && code < 600);
  return {
    status: status ?? (Number(inner) || STATUS_OF_TYPE[error.code] || STATUS_OF_TYPE[error.type]),
    message,
    clues: [message, error.type, error.code, error.param, error.details?.error_code].filter(Boolean).join(' '),
  };
}

export const isBadKey = ({ status, clues }: Report): boolean => status === 401 || BAD_KEY.test(clues);

/** The size of the context window, where an overflow error gives it. */
export function windowIn({ message }: Report): number | undefined {
  const limit = /> (\d+) maximum|(?:maximum (?:context|prompt) length is|context size \(|token limit:) ?(\d+)/.exec(
    message,
  );
  return limit ? Number(limit[1] ?? limit[2]) : undefined;
}

/** Turns any failure into one sentence and a remedy. */
export function explain(error: unknown, attempt: Attempt): ProviderError {
  if (error instanceof ProviderError) return error;
  if (!(error instanceof ServiceError)) return new ProviderError(...connectionFailure(error, attempt));
  const [message, remedy] = serviceFailure(reportOf(error), attempt);
  const retry = remedy === 'retry' && error.headers?.get('x-should-retry') !== 'false';
  if (retry) return new ProviderError(message, remedy, retryAfter(error.headers));
  return new ProviderError(message, remedy === 'retry' ? 'none' : remedy);
}

function serviceFailure({ status, message, clues }: Report, attempt: Attempt): [string, Remedy] {
  const { endpoint, model, hasImages } = attempt;
  const { label, key } = endpoint;
  const masked = key && looksSecret(key.value) ? message.replaceAll(key.value, '[key]') : message;
  const quote = oneLine(printable(masked), 300).replace(/\.$/, '');
  const said = quote && quote !== '{}' ? ` (${quote})` : '';

  if (isBadKey({ status, message, clues })) {
    if (!key) return [`${label} wants a key: use /login, or --base-url with ${CUSTOM_KEY_VARIABLE}.`, 'none'];
    return [`${label} rejected the API key from ${key.source}: correct it, or use /login.`, 'none'];
  }
  if (status === 402 || NO_CREDIT.test(clues)) {
    return [`Your ${label} account is out of credit${said}: add some, or switch with /model.`, 'none'];
  }
  if (status === 429) return [`${label} is limiting the rate of requests${said}.`, 'retry'];
  if (OVERFLOW.test(clues)) return [`The conversation is too long for ${model}${said}.`, 'compact'];
  if (hasImages && (status === 413 || (status !== undefined && status < 500 && /image/i.test(clues)))) {
    return [`${label} refused an image${said}.`, 'drop-images'];
  }
  if (status === 413) return [`The request is too large for ${label}${said}.`, 'compact'];
  if (status === 529 || status === 503) return [`${label} is overloaded${said}.`, 'retry'];
  if (!status || status >= 500 || status === 408 || status === 409 || BAD_GENERATION.test(clues)) {
    return [`${label} failed${status ? ` with status ${status}` : ' in mid-reply'}${said}.`, 'retry'];
  }
  if (status === 400 && BAD_THINKING.test(clues)) {
    return [`${label} refused the model's earlier thinking${said}.`, 'drop-thinking'];
  }
  if (/data retention/i.test(clues)) {
    return [`${model} needs 30-day data retention, which your organisation lacks: use -m claude-opus-5-5.`, 'none'];
  }
  if (model && (NO_MODEL.test(clues) || (status === 404 && clues.includes(model)))) {
    return [`${label} has no model "${model}" for you: pick another with /model or -m.`, 'none'];
  }
  if (status === 404 || status === 405 || status < 400) {
    return [`${endpoint.url} answered ${status}${said}: check the address, --api and the model's name.`, 'none'];
  }
  if (status === 407) return ['The proxy wants a login: put it in HTTPS_PROXY, as http://user:password@host.', 'none'];
  if (status === 403) return [`${label} denied access${said}: check what your key is allowed to use.`, 'none'];
  return [`${label} refused the request${said}.`, 'none'];
}

function connectionFailure(error: unknown, { endpoint, reached }: Attempt): [string, Remedy] {
  let cause = error;
  while (cause instanceof Error && !codeOf(cause) && cause.cause) cause = cause.cause;
  const code = String(codeOf(cause) ?? '');
  const { host } = new URL(endpoint.url);
  if (UNREACHABLE.test(code)) {
    const check = code === 'ECONNREFUSED' ? 'that the server is running' : 'your network';
    return [
      `Cannot connect to ${host} (${code}): check ${check}, the address and any proxy.`,
      reached ? 'retry' : 'none',
    ];
  }
  if (BAD_CERTIFICATE.test(code)) {
    return [`The certificate of ${host} is not trusted (${code}): name its issuer in NODE_EXTRA_CA_CERTS.`, 'none'];
  }
  if (code === 'EPROTO') return [`${host} does not speak TLS: try http:// in its address.`, 'none'];
  if (cause instanceof SyntaxError) return [`${endpoint.label} sent a reply that is cut off or is not JSON.`, 'retry'];
  return [`The connection to ${endpoint.label} broke (${code || oneLine(printable(messageOf(cause)), 200)}).`, 'retry'];
}

function retryAfter(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') || Number.NaN;
  const waits = [
    Number(headers?.get('retry-after-ms') || Number.NaN),
    Number(after) * 1000,
    Date.parse(String(after)) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}
