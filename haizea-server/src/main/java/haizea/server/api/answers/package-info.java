/** The API's answers. Their components are its fields, and the OpenAPI document is made from them. */
@NullMarked
package haizea.server.api.answers;

import org.jspecify.annotations.NullMarked;
