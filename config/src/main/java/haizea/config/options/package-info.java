/** The options of Haizea's configuration file, and the settings that they stand for. */
@NullMarked
package haizea.config.options;

import org.jspecify.annotations.NullMarked;
