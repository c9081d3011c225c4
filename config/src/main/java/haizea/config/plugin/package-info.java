/** Users' own policies, placement modules and probes: finding them, making them, and holding them to their terms. */
@NullMarked
package haizea.config.plugin;

import org.jspecify.annotations.NullMarked;
