/** What all readers of users' files share: errors with a place, times, and text. */
@NullMarked
package haizea.config;

import org.jspecify.annotations.NullMarked;
