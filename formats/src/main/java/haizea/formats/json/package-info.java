/** The API's requests: typed fields of a JSON body or a query, and a lease made of them. */
@NullMarked
package haizea.formats.json;

import org.jspecify.annotations.NullMarked;
