/** The experiments of the papers behind the placement modules, run through the real simulator. */
@NullMarked
package haizea.tools.experiment;

import org.jspecify.annotations.NullMarked;
