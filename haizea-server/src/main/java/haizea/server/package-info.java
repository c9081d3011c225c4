/** The lease server, put together from its configuration. */
@NullMarked
package haizea.server;

import org.jspecify.annotations.NullMarked;
