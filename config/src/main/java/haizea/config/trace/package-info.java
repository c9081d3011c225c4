/** Workloads for a replay: LWF and SWF files, merged and adjusted as the configuration says. */
@NullMarked
package haizea.config.trace;

import org.jspecify.annotations.NullMarked;
