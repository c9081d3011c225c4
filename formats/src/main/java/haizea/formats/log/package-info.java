/** The log, in Haizea's format. */
@NullMarked
package haizea.formats.log;

import org.jspecify.annotations.NullMarked;
