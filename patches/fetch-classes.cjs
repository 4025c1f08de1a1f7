// The first touch of Node's Headers or Response loads its whole fetch client, HTTP/2 and WebSockets included, which
// is a tenth of a short task. Requests go through node:http (src/providers/http.ts) and need only these classes, so in
// the bundle the three names mean the same classes taken straight from undici, the library that Node's own are from.
module.exports = {
  get Headers() {
    return require('undici/lib/web/fetch/headers.js').Headers;
  },
  get Response() {
    return require('undici/lib/web/fetch/response.js').Response;
  },
  get FormData() {
    return require('undici/lib/web/fetch/formdata.js').FormData;
  },
};
