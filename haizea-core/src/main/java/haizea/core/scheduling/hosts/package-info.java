/** The state of each host, its maintenance, and how long things take there. */
@NullMarked
package haizea.core.scheduling.hosts;

import org.jspecify.annotations.NullMarked;
