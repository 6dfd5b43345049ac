# Applies the content with awx.awx. Each worker takes its share of a list, so that several modules run at once.
- hosts: workers
  connection: local
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    me: "{{ ansible_play_hosts_all.index(inventory_hostname) }}"
    workers: "{{ ansible_play_hosts_all | length }}"
    owner: "{{ controller_organizations[0].name }}"
  tasks:
    - run_once: true
      block:
        - awx.awx.organization: {name: "{{ owner }}"}
        # It syncs while the credentials and hosts are made.
        - awx.awx.project:
            name: "{{ owner }}"
            organization: "{{ owner }}"
            scm_type: git
            scm_url: "{{ controller_projects[0].scm_url }}"
            wait: false
          register: project
        - awx.awx.inventory: {name: "{{ owner }}", organization: "{{ owner }}"}
          register: inventory
        # One list spares a module call for each host that is right.
        - set_fact:
            present: "{{ query('awx.awx.controller_api', 'hosts', query_params={'inventory': inventory.id, 'page_size': 200}, return_all=true, max_objects=100000) | items2dict('name', 'variables') }}"
        - set_fact:
            new: "{{ controller_hosts | rejectattr('name', 'in', present) | batch(100) | list }}"
            different: >-
              {% set found = [] %}{% set known = present %}
              {%- for host in controller_hosts if host.name in known -%}
              {{ found.append(host) or '' if each_host is defined or known[host.name] | from_yaml != host.variables }}
              {%- endfor %}{{ found }}

    - awx.awx.credential:
        name: "{{ item.name }}"
        organization: "{{ item.organization }}"
        credential_type: "{{ item.credential_type }}"
        inputs: "{{ item.inputs }}"
        update_secrets: false
      loop: "{{ controller_credentials[me | int :: workers | int] }}"

    - awx.awx.bulk_host_create: {inventory: "{{ owner }}", hosts: "{{ item }}"}
      loop: "{{ new[me | int :: workers | int] }}"

    - awx.awx.host: {name: "{{ item.name }}", inventory: "{{ owner }}", variables: "{{ item.variables }}"}
      loop: "{{ different[me | int :: workers | int] }}"

    - debug: {msg: synced}
      until: lookup('awx.awx.controller_api', 'projects/' ~ project.id).status == 'successful'
      retries: 300
      delay: 1
      when: project is changed
      run_once: true

    - awx.awx.job_template:
        name: "{{ item.name }}"
        project: "{{ item.project }}"
        playbook: "{{ item.playbook }}"
        inventory: "{{ item.inventory }}"
        credentials: "{{ item.credentials }}"
        extra_vars: "{{ item.extra_vars }}"
      loop: "{{ controller_templates[me | int :: workers | int] }}"
