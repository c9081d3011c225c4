/** The commands that convert, generate, annotate and describe workloads. */
@NullMarked
package haizea.tools.workload;

import org.jspecify.annotations.NullMarked;
