/** The syntax of a configuration file, and the types that its options can have. */
@NullMarked
package haizea.config.ini;

import org.jspecify.annotations.NullMarked;
