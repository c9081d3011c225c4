/** What all commands share: flags, tables and worker threads. */
@NullMarked
package haizea.tools.cli;

import org.jspecify.annotations.NullMarked;
