/** The log, in Haizea's format. */
@NullMarked
package haizea.config.log;

import org.jspecify.annotations.NullMarked;
