/** The entry point, and what all commands share. The commands are in the packages below, by who uses them. */
@NullMarked
package haizea.tools;

import org.jspecify.annotations.NullMarked;
