/** How the commands reach a server, and read its answers. */
@NullMarked
package haizea.tools.client.http;

import org.jspecify.annotations.NullMarked;
