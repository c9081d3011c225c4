/** The data file, in which a run leaves its results. */
@NullMarked
package haizea.formats.data;

import org.jspecify.annotations.NullMarked;
