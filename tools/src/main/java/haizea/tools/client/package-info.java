/** The commands that talk to a server. */
@NullMarked
package haizea.tools.client;

import org.jspecify.annotations.NullMarked;
