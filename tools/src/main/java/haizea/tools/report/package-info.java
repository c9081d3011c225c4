/** The report: data files as one web page. */
@NullMarked
package haizea.tools.report;

import org.jspecify.annotations.NullMarked;
