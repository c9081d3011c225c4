/** What a scheduler is configured with. */
@NullMarked
package haizea.core.scheduling.settings;

import org.jspecify.annotations.NullMarked;
