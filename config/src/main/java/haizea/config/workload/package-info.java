/** The workload of a replay: its files, merged and adjusted as the configuration says. */
@NullMarked
package haizea.config.workload;

import org.jspecify.annotations.NullMarked;
