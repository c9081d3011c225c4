/** What the build runs: the rehearsal for the class-data archives, and the shell's completion. */
@NullMarked
package haizea.tools.packaging;

import org.jspecify.annotations.NullMarked;
