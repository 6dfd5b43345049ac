package codes

// ProxyForHTTPOnly is for an AWX with http_proxy and no https_proxy.
var ProxyForHTTPOnly = note("proxy-for-http-only",
	"`http_proxy` serves only `http://` addresses, and nearly everything that AWX fetches is HTTPS.",
	"Set `https_proxy` too, usually to the same address.")
