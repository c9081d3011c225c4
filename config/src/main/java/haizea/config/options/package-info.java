/** Haizea's configuration file: its syntax, its options, and the settings that they stand for. */
@NullMarked
package haizea.config.options;

import org.jspecify.annotations.NullMarked;
