"""The administrator's pages for the access policy: edit it, try it, and read its log."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from newsglass.errors import InputError
from newsglass.policies.policy import INHERIT, Policy
from newsglass.policies.rules import ACTIONS, DEFAULTS, EVERYONE
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.page import open_page

_CASES = {
    "other": "Any other class",
    "unknown": "Pages of no clear class",
    "unreachable": "Pages that cannot be fetched",
    "files": "Images, scripts and other files",
}
_SHOWN = 200


@needs(Permission.MANAGE_POLICY)
def rules(request: HttpRequest) -> HttpResponse:
    page, form = open_page(request), request.POST
    policy, problem = page.workspace.policy, ""
    group = policy.group(request.GET.get("of") or EVERYONE)
    if request.method == "POST":
        try:
            shown = _edit(policy, group.name, form)
            return redirect(page.link("policy", of=shown, done=1))
        except InputError as error:
            problem = str(error)
    classes, groups = policy.classes(), policy.groups()
    everyone, find = groups[0], request.GET.get("find", "").strip()
    # A refused form keeps what was typed.
    typed = form.dict().get
    rows = [
        {
            "field": f"class:{label}",
            "label": label if label in classes else f"{label} (not in this classifier)",
            "chosen": typed(f"class:{label}", group.classes.get(label, INHERIT)),
            "inherited": group.defaults.get("other") or everyone.classes.get(label) or everyone.defaults["other"],
        }
        for label in dict.fromkeys([*classes, *group.classes])
    ]
    inherited = {} if group.name == EVERYONE else {**everyone.defaults, "other": "as everyone"}
    cases = [
        {
            "field": case,
            "label": label,
            "chosen": typed(case, group.defaults.get(case, INHERIT)),
            "inherited": inherited.get(case),
        }
        for case, label in _CASES.items()
    ]
    context = {
        "policy": policy,
        "groups": groups,
        "group": group,
        "is_everyone": group.name == EVERYONE,
        "members": typed("members", "\n".join(group.members)),
        "tables": [("Class", rows), ("Default", cases)],
        "actions": ACTIONS,
        "listed": policy.addresses(group.name, find, _SHOWN),
        "find": find,
        "is_long": group.addresses > _SHOWN,
        "problem": problem,
    }
    return render(request, "policy/rules.html", context, status=400 if problem else 200)


def _edit(policy: Policy, group: str, form: QueryDict) -> str:
    """Returns the group to show next."""
    if "classifier" in form:
        policy.use(form.get("classifier"))
    elif "new" in form:
        return policy.set_group(form.get("new", "")).name
    elif "remove" in form:
        policy.remove_group(group)
        return EVERYONE
    elif "addresses" in form:
        policy.add_addresses(form.get("action", ""), form.get("addresses", ""), group)
    elif "unlist" in form:
        policy.remove_addresses(form.getlist("unlist"), group)
    else:
        classes = {name.removeprefix("class:"): form.get(name, "") for name in form if name.startswith("class:")}
        members = re.split(r"[\r\n,]+", form.get("members", ""))
        policy.set_group(group, members, classes, **{case: form.get(case) for case in DEFAULTS})
    return group


@needs(Permission.MANAGE_POLICY)
def trial(request: HttpRequest) -> HttpResponse:
    workspace, form = open_page(request).workspace, request.POST
    policy, typed = workspace.policy, form.get("address", "").strip()
    context: dict[str, Any] = {"typed": "" if "@" in typed else typed}
    if request.method == "POST":
        files = request.FILES.getlist("file")
        html = files[0].read(workspace.settings.max_page_bytes + 1) if files else None
        method = "CONNECT" if "tunnel" in form else "GET"
        try:
            context["decisions"] = [
                policy.decide(typed, html, group=one.name, method=method) for one in policy.groups()
            ]
        except InputError as error:
            context["problem"] = str(error)
    return render(request, "policy/trial.html", context)


@needs(Permission.MANAGE_POLICY)
def log(request: HttpRequest) -> HttpResponse:
    page, asked = open_page(request), request.GET
    policy = page.workspace.policy
    if request.method == "POST":
        policy.clear_log()
        return redirect(page.link("policy-log"))
    decisions = policy.log(asked.get("action"), asked.get("of"), asked.get("find", "").strip(), _SHOWN)
    context = {
        "decisions": decisions,
        "groups": policy.groups(),
        "actions": ACTIONS,
        "is_cut": len(decisions) == _SHOWN,
    }
    return render(request, "policy/log.html", context)
