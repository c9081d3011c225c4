/** The HTTP transport, on Netty. It knows no service. */
@NullMarked
package haizea.server.http;

import org.jspecify.annotations.NullMarked;
