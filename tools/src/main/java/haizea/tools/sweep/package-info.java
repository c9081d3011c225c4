/** The commands that run a multi-configuration: here, on Slurm, or through generated files. */
@NullMarked
package haizea.tools.sweep;

import org.jspecify.annotations.NullMarked;
