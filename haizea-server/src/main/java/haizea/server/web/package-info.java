/** Routes each request to the page, the API, XML-RPC or the metrics, once its caller is known. */
@NullMarked
package haizea.server.web;

import org.jspecify.annotations.NullMarked;
