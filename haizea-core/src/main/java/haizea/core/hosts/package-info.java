/** What sets one host apart from another, beyond its capacity. */
@NullMarked
package haizea.core.hosts;

import org.jspecify.annotations.NullMarked;
