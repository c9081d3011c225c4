/** What each user has used, by day. */
@NullMarked
package haizea.server.usage;

import org.jspecify.annotations.NullMarked;
