/** Multi-configurations: one file that stands for many runs, and the templates of scripts that start them. */
@NullMarked
package haizea.config.multi;

import org.jspecify.annotations.NullMarked;
