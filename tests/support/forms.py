"""A page's form as a browser holds it, so that a test can send it later, or twice."""

from html.parser import HTMLParser


class OpenForm(HTMLParser):
    """The form that has the `field`."""

    def __init__(self, client, path, field):
        super().__init__()
        self.client, self.path, self.field = client, path, field
        self.show(client.get(path))

    def show(self, response):
        self._forms, self._select, self._textarea = [], None, None
        self.feed(response.text)
        self.values = next(form for form in self._forms if self.field in form)

    def send(self, **typed):
        """If the form is shown again, this becomes that one."""
        response = self.client.post(self.path, self.values | typed)
        if response.status_code == 200:
            self.show(response)
        return response

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "form":
            self._forms.append({})
        elif tag == "select":
            self._select = own["name"]
        elif tag == "option" and ("selected" in own or self._select not in self._forms[-1]):
            self._forms[-1][self._select] = [own["value"]]
        elif tag == "textarea":
            self._textarea = own["name"]
        elif tag == "input" and "name" in own and "disabled" not in own:
            if own["type"] not in ("checkbox", "radio"):
                self._forms[-1][own["name"]] = [own.get("value", "")]
            elif "checked" in own:
                self._forms[-1].setdefault(own["name"], []).append(own.get("value", "on"))

    def handle_data(self, text):
        if self._textarea:
            self._forms[-1][self._textarea] = [text.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self._textarea = None
