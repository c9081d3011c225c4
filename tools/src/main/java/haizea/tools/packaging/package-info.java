/** What the build runs: the training run for the class-data archives, and the shell's completion. */
@NullMarked
package haizea.tools.packaging;

import org.jspecify.annotations.NullMarked;
