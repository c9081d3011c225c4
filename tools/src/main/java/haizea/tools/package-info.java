/** The commands, one class each, and what they share. */
@NullMarked
package haizea.tools;

import org.jspecify.annotations.NullMarked;
