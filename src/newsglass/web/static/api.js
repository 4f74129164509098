// The API's reference page. Without `validatorUrl: null` Swagger UI would send the schema's address to its makers.
const domNode = document.getElementById("reference");
SwaggerUIBundle({ domNode, url: domNode.dataset.schema, validatorUrl: null, deepLinking: false });
