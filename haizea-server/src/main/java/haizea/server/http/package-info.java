/** The HTTP front, on Netty. */
@NullMarked
package haizea.server.http;

import org.jspecify.annotations.NullMarked;
