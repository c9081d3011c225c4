/** Tables made from data files. */
@NullMarked
package haizea.tools.export;

import org.jspecify.annotations.NullMarked;
