/** Tokens, and who they stand for. */
@NullMarked
package haizea.server.access;

import org.jspecify.annotations.NullMarked;
