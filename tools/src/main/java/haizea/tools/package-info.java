/** The entry point. The commands are in the packages below, by who uses them. */
@NullMarked
package haizea.tools;

import org.jspecify.annotations.NullMarked;
