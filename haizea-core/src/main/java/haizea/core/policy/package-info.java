/** The scheduler's choices that a site can replace, with the built-in ones. */
@NullMarked
package haizea.core.policy;

import org.jspecify.annotations.NullMarked;
