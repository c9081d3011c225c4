/** The commands for whoever runs a server or a replay. */
@NullMarked
package haizea.tools.operator;

import org.jspecify.annotations.NullMarked;
